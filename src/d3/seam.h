#pragma once

#include "d3/hull.h"

#include "base/neighbours.h"

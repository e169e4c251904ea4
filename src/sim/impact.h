// What the files of the impact solver share.
#pragma once

#include "sim/sim.h"

// flight.c: the paths of bodies between impacts.

// Returns an index in scratch.impacts.flights, which it may grow.
INTERNAL int32_t flight_find(World *world, Id body);
// A quick estimate of where it is at some time, and how it moves.
INTERNAL Pose flight_pose(const Flight *flight, float time);
INTERNAL Motion flight_velocity(const Flight *flight, float time);
// Its velocity, had its joints not pulled since the step began.
INTERNAL Motion flight_free_velocity(const World *world, const Flight *flight);
// Halfway between the start that the solver would be given with its kick, and without.
INTERNAL Pose flight_chord_pose(const Flight *flight);
// Moves it to that time, keeping its angular momentum.
INTERNAL void flight_advance(const World *world, Flight *flight, float time);
// Gives the body the start from which it would have come, with no impact, to where and how it is after them.
INTERNAL void flight_give_to_solver(World *world, Flight *flight);
// Makes the body's record of the step start from where it truly did.
INTERNAL void flight_take_from_solver(World *world, const Flight *flight);

static inline Flight *flight_at(const World *world, int32_t index) { return &world->scratch.impacts.flights.at[index]; }

// impulse.c: one impact.

// Finds the impulses of scratch.impacts.held and .bounded, leaves them all in scratch.impacts.rows, and adds them to
// the flights' kicks.
INTERNAL void impulses_solve(World *world);

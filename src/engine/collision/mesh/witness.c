// Where a core and one facet are nearest, or deepest.
#include "engine/collision/mesh/scene.h"

Witness mesh_witness(const MeshScene *scene, const CorePose *pose, const NearFacet *facet, float enough) {
  Witness witness;
  if (closed_form_witness(scene, pose, facet, enough, &witness)) return witness;
  witness = witness_of_offset(facet, pose->center, facet_offset(&facet->at, facet->plane.normal, pose->center), 0);
  witness.gap -= posed_extent(scene, pose, vec_neg(witness.normal));
  if (scene->is_ball || witness.gap > enough) return witness;
  Hull hull = hull_of_facet(facet->at.corners);
  Convex flat = convex_of_facet(&hull, FRAME_IDENTITY), posed = scene->query->convex.convex;
  posed.frame.rotation = hull_body_rotation(posed.hull, pose->rotation);
  posed.frame.origin = vec_sub(pose->center, rot_apply(posed.frame.rotation, posed.hull->center));
  Gap gap = convex_gap_within(&flat, &posed, enough);
  return (Witness){gap.normal, vec_along(gap.point, gap.normal, -gap.distance / 2), gap.distance};
}

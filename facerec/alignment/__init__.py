"""Five points to an aligned face: affine fit, template, warp, detector, checks."""

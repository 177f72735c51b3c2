"""Do the maths of five points: the affine fit, the template, and which points a face can have."""

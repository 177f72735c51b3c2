"""Read files into photos that are ready to train on."""

"""These actions do what a reviewer has allowed the device to do alone."""

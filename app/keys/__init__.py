"""Where the device, store and reviewer keys are kept."""

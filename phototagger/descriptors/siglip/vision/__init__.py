"""Running the installed vision tower: on one core of the processor, or on another device."""

"""Images and audio as they may leave this machine: checked, and without their metadata."""

"""From the store to the next purchases. It only reads."""

"""What the device says and stores."""

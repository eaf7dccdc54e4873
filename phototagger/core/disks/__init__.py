"""What differs between the disks of Windows, macOS and Linux."""

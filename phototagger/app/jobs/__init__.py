"""What runs in the background: its queues, the jobs on files, and learning."""

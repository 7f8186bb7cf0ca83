"""What the commands say of a project: its status, its settings and its store."""

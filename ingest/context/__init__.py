"""What was measured, where the input does not say: from flags, GitHub Actions and git."""

"""What only the formats share."""

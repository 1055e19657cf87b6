"""Full-size validation; see scripts/validate."""

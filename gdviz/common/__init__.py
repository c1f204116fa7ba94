"""What every layer shares: array types, errors, progress, number formats and safe writing."""

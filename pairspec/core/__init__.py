"""What every layer shares: errors, text, files, YAML and JSON, and pairs.yaml."""

"""What every layer shares: findings, configuration, dates, files and positioned parsers."""

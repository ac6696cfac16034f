class ConfigError(ValueError):
    """The configuration is wrong; the message names the key."""

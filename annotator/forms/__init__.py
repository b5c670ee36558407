"""What users type: checked, and turned into the arguments of a service."""

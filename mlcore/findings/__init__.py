"""Learns where the rules give a finding the wrong details, or a number label the wrong value."""

"""Puts the gate into the settings of hosts and into git, takes it out again, and tries each link."""

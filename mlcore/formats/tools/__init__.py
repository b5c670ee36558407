"""The files of other labelling tools. Each module knows, reads and writes one."""

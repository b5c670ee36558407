"""The database and the disk, beneath the tables: bulk writes, locks, snapshots and scratch files."""

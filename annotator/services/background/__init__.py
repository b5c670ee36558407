"""Jobs for the workers."""

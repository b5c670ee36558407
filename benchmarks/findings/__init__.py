"""Findings with their details: do sizes go to the right one?"""

"""How well the readers agree, and what they tell the admins."""

"""The models that give an opinion: hosted or embedded."""

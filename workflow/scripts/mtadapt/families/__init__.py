"""A folder for each family of models. `models.bundle.family_named` is the one way in."""

"""A folder for each family of models, which other packages reach only by its name.

`config.families.declaration_of` tells what a family can do, and `models.bundle` has it do that.
"""

"""The built-in data: flags, countries, genomes and simulations."""

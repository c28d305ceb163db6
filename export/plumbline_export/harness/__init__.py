"""Running the product as its users do, for measurements and tests."""

"""Story generation: claims, the phrasebook, composition and checking."""

"""A simulated disk, to cut its power or to fill it. Linux only, with a C compiler."""

"""What two copies each did to one thing: telling such versions apart, and keeping the loser."""

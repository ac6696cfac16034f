"""What the rules and scripts that version 0.1's ``eulac init`` copied call, on today's engine."""

"""Has dbt build, once or in rounds, and records what came of it."""

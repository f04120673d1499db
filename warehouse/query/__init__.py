"""Reading the warehouse: people's own SQL, the everyday questions, the gate and exports."""

"""A cycle model of the Arm cores in cores/."""

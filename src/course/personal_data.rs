//! Course: personal_data.

//! gradebook

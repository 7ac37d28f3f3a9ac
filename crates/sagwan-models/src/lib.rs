//! Sagwan's numeric kernels. Internal to `sagwan-core`: nothing here is a stable interface.

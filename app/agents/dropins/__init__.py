"""These doors offer other memory tools' interfaces, so that an existing agent works behind the gate unchanged."""

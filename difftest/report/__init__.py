"""Results as people and CI systems read them: terminal, JUnit, Markdown and HTML."""

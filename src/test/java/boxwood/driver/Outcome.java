package boxwood.driver;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

/** What a command did. The text has one char for each byte. */
record Outcome(int status, String out, String err) {
  Outcome succeeded() {
    assertEquals(0, status, err);
    return this;
  }

  void refusedWith(String message) {
    assertEquals(1, status, err);
    assertTrue(err.contains(message), () -> "expected '" + message + "' in: " + err);
  }
}

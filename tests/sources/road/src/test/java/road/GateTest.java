package road;

import org.junit.jupiter.api.*;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.*;

@DisplayName("The gate")
class GateTest extends Contract {
  @Test @DisplayName("opens at dawn") void opens() {}

  @Test void jams() { Assertions.fail(); }

  @ParameterizedTest @ValueSource(ints = {4, 5}) void counts(int lanes) {}

  @ParameterizedTest(name = "a {0} pays {1}") @CsvSource({"car, 1", "bus, 2"})
  void charges(String size, int toll) {}

  @RepeatedTest(2) void swings() {}

  @Nested @DisplayName("at night") class Night {
    @Test void locks() {}
  }
}

package road;

import org.junit.jupiter.api.*;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@DisplayNameGeneration(DisplayNameGenerator.ReplaceUnderscores.class)
class TollTest {
  @Test void is_paid_once() {}

  @ParameterizedTest @ValueSource(ints = 1) void rises(int toll) {}

  @ParameterizedTest @ValueSource(ints = 2) void falls(int toll) {}
}

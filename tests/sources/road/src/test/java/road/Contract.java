package road;

import org.junit.jupiter.api.Test;

abstract class Contract {
  @Test void shuts() {}
}

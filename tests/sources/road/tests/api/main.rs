mod fares;

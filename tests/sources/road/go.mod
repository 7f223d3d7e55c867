module example.org/road

go 1.21
